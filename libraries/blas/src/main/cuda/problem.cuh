// What every matmul kernel is given, and which tile of the result a block computes.
#pragma once

/** C = activation(alpha op(A) op(B) + beta C + bias), row-major. Strides count elements. */
struct MatmulLayout {
  long long strideA, strideB, strideC;
  int m, n, k;
  int lda, ldb, ldc;
  int activation;
  bool transposeA, transposeB;
  bool hasBias;
  /** C and the bias are floats although A and B have 16 bits. */
  bool floatOutput;
  /** Tiles have a side of 64 instead of 128. Only for 16-bit types on tensor cores. */
  bool smallTiles;
};

/** In the order of the Java enum. */
enum Activation { NONE, RELU, GELU };

struct Arguments {
  MatmulLayout layout;
  double alpha;
  const void* a;
  const void* b;
  double beta;
  void* c;
  const void* bias;
};

/**
 * The part of A or B that one tile needs. "Outer" is the dimension that survives in the result: a
 * row of op(A), a column of op(B).
 */
template <class T>
struct Operand {
  const T* origin;
  int ld;
  int outerLeft;
  bool kContiguous;

  __device__ Operand(const void* array, long long start, int ld, int from, int size, bool alongK)
      : origin(static_cast<const T*>(array) + start + (alongK ? 1LL * from * ld : from)),
        ld(ld),
        outerLeft(size - from),
        kContiguous(alongK) {}
};

template <int SIDE>
struct Tile {
  /** Blocks walk down this many tiles before going right, so that both operands stay in L2. */
  static constexpr unsigned BAND = 16;

  int batch, row, column;

  __device__ explicit Tile(const MatmulLayout& p) {
    unsigned down = (p.m - 1) / SIDE + 1, across = (p.n - 1) / SIDE + 1;
    batch = blockIdx.x / (down * across);
    unsigned index = blockIdx.x % (down * across);
    unsigned top = index / (BAND * across) * BAND;
    unsigned height = min(BAND, down - top), inBand = index - top * across;
    row = (top + inBand % height) * SIDE;
    column = inBand / height * SIDE;
  }

  template <class T>
  __device__ Operand<T> ofA(const Arguments& x) const {
    const MatmulLayout& p = x.layout;
    return {x.a, batch * p.strideA, p.lda, row, p.m, !p.transposeA};
  }

  template <class T>
  __device__ Operand<T> ofB(const Arguments& x) const {
    const MatmulLayout& p = x.layout;
    return {x.b, batch * p.strideB, p.ldb, column, p.n, p.transposeB};
  }
};
