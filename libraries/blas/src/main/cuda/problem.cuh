// What every matmul kernel is given, and which tile of the result a block computes.
#pragma once

/** In the order of the Java enum Precision. */
enum Element { F32, TF32, F16, BF16, F64, E4M3, E5M2, I8, I32 };

/** C = activation(alpha op(A) op(B) + beta C + bias), row-major. Strides count elements. */
struct MatmulLayout {
  long long strideA, strideB, strideC;
  int m, n, k;
  int lda, ldb, ldc;
  int activation;
  /** Elements. The bias is of C's. */
  int typeA, typeB, typeC;
  bool transposeA, transposeB;
  bool hasBias;
  /** There is a scale for each row, or for each column, instead of one for all. */
  bool scalesRows, scalesColumns;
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
  /** Null unless the sums are scaled. */
  const float *scaleA, *scaleB;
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
  int type;

  __device__ Operand(const void* array, long long start, int ld, int from, int size, bool alongK,
                     int type)
      : origin(static_cast<const T*>(array) + start + (alongK ? 1LL * from * ld : from)),
        ld(ld),
        outerLeft(size - from),
        kContiguous(alongK),
        type(type) {}
};

/** Where the tile of an index starts. */
struct Corner {
  int batch, row, column;

  /** The indices walk down a band of tiles before going right, so that both operands stay in L2. */
  __device__ Corner(const MatmulLayout& p, unsigned index, unsigned rows, unsigned columns,
                    unsigned band) {
    unsigned down = (p.m - 1) / rows + 1, across = (p.n - 1) / columns + 1;
    batch = index / (down * across);
    index %= down * across;
    unsigned top = index / (band * across) * band;
    unsigned height = min(band, down - top), inBand = index - top * across;
    row = (top + inBand % height) * rows;
    column = inBand / height * columns;
  }
};

template <int SIDE>
struct Tile : Corner {
  __device__ explicit Tile(const MatmulLayout& p) : Corner(p, blockIdx.x, SIDE, SIDE, 16) {}

  template <class T>
  __device__ Operand<T> ofA(const Arguments& x) const {
    const MatmulLayout& p = x.layout;
    return {x.a, batch * p.strideA, p.lda, row, p.m, !p.transposeA, p.typeA};
  }

  template <class T>
  __device__ Operand<T> ofB(const Arguments& x) const {
    const MatmulLayout& p = x.layout;
    return {x.b, batch * p.strideB, p.ldb, column, p.n, p.transposeB, p.typeB};
  }
};
