package dev.warpjar.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.compiler.codegen.StrictJavac;
import dev.warpjar.compiler.store.Disk;
import dev.warpjar.ptx.KernelSignature;
import java.lang.reflect.InvocationTargetException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.NullMarked;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the two forms of the generated classes make of real sources. */
@Tag("slow")
class BindingsTest {
  private static final String NAMES =
      """
      #include <cuda/std/complex>
      #include <cuda/std/span>
      #include <tables.h>
      __device__ float twice(float x) { return 2 * x; }
      __device__ float thrice(float x) { return 3 * x + TABLE[0]; }
      template <float (*F)(float), int N> __device__ float chain(float x) { return F(x) + N; }
      template <float (*F)(float)> __global__ void map(float* x) { *x = F(*x); }
      template __global__ void map<chain<twice, 2>>(float*);
      template __global__ void map<chain<thrice, 2>>(float*);
      template <int> struct AnExtentOfSomeTileInOneDimension {};
      template <class... T> struct Tile { int stride; };
      template <int... N> using Long = Tile<AnExtentOfSomeTileInOneDimension<N>...>;
      template <class T> __global__ void tiled(T tile) {}
      template __global__ void tiled(Long<1, 2, 3, 4, 5, 6, 7, 8, 64>);
      template __global__ void tiled(Long<1, 2, 3, 4, 5, 6, 7, 8, 128>);
      struct Maße { int höhe; };
      /// @javaName measure
      extern "C" __global__ void k(int größe, Maße m, cuda::std::span<float> s, cuda::std::complex<double> c) {}
      """;

  private Path library;
  private Project project;

  @BeforeEach
  void create(@TempDir Path root) {
    Project.assumeNvcc();
    project = new Project(root.resolve("a project"));
    library = root.resolve("library");
    Disk.write(library.resolve("tables.h"), "__device__ float TABLE[2];".getBytes(UTF_8));
  }

  private void assertCompiles() {
    Path out = project.root.resolve("out");
    List<Path> sources =
        Disk.list(out).stream().filter(name -> name.endsWith(".java")).map(out::resolve).toList();
    assertThat(StrictJavac.complaints(sources, out)).isEmpty();
  }

  @Test
  void betterNamesStandBesideTheOldOnesOrInTheirPlace() {
    project.write("cuda/a.cu", NAMES);
    String[] better = {
      "void map_chain_twice_2(",
      "void map_chain_thrice_2(",
      "map&lt;chain&lt;thrice, 2&gt;&gt;",
      "void tiled_64(",
      "void tiled_128(",
      "void measure(",
      "int gr\\u00f6\\u00dfe"
    };
    String[] old = {
      "void map_chain_1(", "void k(", "TABLE()", "SpanFloat1844", "double __re_", "int h_u00f6he"
    };
    project.compile(project.build().includeDirectory(library));
    assertThat(project.read("out/p/A.java"))
        .contains(better)
        .contains(old)
        .containsPattern("@Deprecated\\s+public void k\\(")
        .containsPattern("@Deprecated.*\\n.* TABLE\\(");
    assertCompiles();

    project.compile(project.build().includeDirectory(library).bindings(2));
    assertThat(project.read("out/p/A.java"))
        .contains(better)
        .doesNotContain(old)
        .doesNotContain("@Deprecated");
    assertThat(project.read("out/p/SpanFloat.java"))
        .contains("record SpanFloat(DeviceArray.OfFloat data, long size)");
    assertThat(project.read("out/p/ComplexDouble.java"))
        .contains("record ComplexDouble(double re, double im)");
    assertCompiles();
  }

  @Test
  void aHeadersStructIsOneRecordUnlessTheAreasDisagree() throws Exception {
    project
        .write(
            "cuda/page.h",
            "enum Use { FREE };\n/// @nullable next\nstruct Page { float2 at; Use use; Page* next; };\nstruct Tile { int cells[N]; };")
        .write(
            "cuda/a.cu",
            "#define N 1\n#include <page.h>\nstruct Own { Page* pages[2]; };\n__global__ void k(Page** table, Tile* t, Own* o) {}")
        .write(
            "cuda/deep/b.cu",
            "#define N 2\n#include <page.h>\n__global__ void k(Page page, Tile* t) {}");
    Path jspecify =
        Path.of(NullMarked.class.getProtectionDomain().getCodeSource().getLocation().toURI());
    project.compile(project.build().bindings(2).library(jspecify));
    assertThat(project.read("out/p/Page.java"))
        .contains(
            "@NullMarked", "record Page(Float2 at, Use use, DeviceArray.@Nullable Of<Page> next)");
    assertThat(project.read("out/p/A.java"))
        .contains("DeviceArray.Of<DeviceArray.Of<Page>> table", "record Own(", "record Tile(")
        .doesNotContain("record Page(");
    assertThat(project.read("out/p/deep/B.java")).contains("import p.Page;", "record Tile(");
    assertThat(project.warnings)
        .anyMatch(line -> line.startsWith("Tile stands for different types"));
    assertCompiles();

    project.compile(project.build());
    assertThat(project.outputs().keySet())
        .filteredOn(name -> name.endsWith(".java"))
        .containsExactly("p/A.java", "p/deep/B.java");
    assertThat(project.read("out/p/A.java"))
        .contains("DeviceArray.OfLong table, DeviceArray t", "record Page(")
        .doesNotContain("jspecify");
  }

  @ParameterizedTest
  @ValueSource(strings = {"P p", "P* p"})
  void aClassIsRefusedWithKernelsWhoseStructHasChanged(String parameter) throws Exception {
    String source = "struct P { %s };\nextern \"C\" __global__ void k(" + parameter + ") {}\n";
    project.write("cuda/a.cu", source.formatted("int a, b;")).compile(project.build());
    assertCompiles();
    project
        .write("cuda/a.cu", source.formatted("int a, b;") + "__global__ void more() {}")
        .compile(project.build());
    assertThat(kernelsOfOldClass()).hasSize(2);
    project.write("cuda/a.cu", source.formatted("int b, a;")).compile(project.build());
    assertThatThrownBy(this::kernelsOfOldClass)
        .hasMessageContaining("its class was generated for other declarations");
  }

  private List<KernelSignature> kernelsOfOldClass() throws Exception {
    URL[] out = {project.root.resolve("out").toUri().toURL()};
    try (var loader = new URLClassLoader(out, getClass().getClassLoader())) {
      Object area = loader.loadClass("p.A").getField("AREA").get(null);
      try {
        return ((List<?>) area.getClass().getMethod("kernels").invoke(area))
            .stream().map(KernelSignature.class::cast).toList();
      } catch (InvocationTargetException e) {
        throw (Exception) e.getCause();
      }
    }
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          /// @javaConstant MISSING   | a.cu(3): error
          /// @javaConstant TEXT      | is no integer, float, double, bool or enum
          /// @javaConstant a;b       | is no name
          /// @javaConstant ARCH      | the constant ARCH has another value in sm_80
          /// @javaName two words     | give one name that Java allows
          /// @nullable Other::p      | names the struct Other, which no kernel
          /// @nullable S::q          | @nullable 'q', which is not one of its pointers
          """)
  void aMistakenTagIsExplained(String tag, String message) {
    project.write(
        "cuda/a.cu",
        "#define ARCH __CUDA_ARCH__\nconstexpr auto TEXT = \"x\"; struct S { int* p; };\n"
            + tag
            + "\n__global__ void k(S s) {}");
    var targets = Project.targets(tag.endsWith("ARCH") ? "sm_75 sm_80" : "sm_75", "none");
    assertThatThrownBy(() -> project.compile(project.build().settings(targets)))
        .hasMessageContaining(message);
  }

  @Test
  void aStructBehindAPointerThatDiffersByTierStaysOpaque() {
    project.write("cuda/a.cu", "struct S { int x[__CUDA_ARCH__]; };\n__global__ void k(S* s) {}");
    project.compile(project.build().bindings(2).settings(Project.targets("sm_75 sm_80", "none")));
    assertThat(project.read("out/p/A.java")).contains("k(Launch launch, DeviceArray s)");
    assertThat(project.warnings).anyMatch(line -> line.startsWith("S gets no record"));
  }

  @Test
  void aConstantThatOnlyJavaUsesIsNotCalledUnused() {
    project.write("cuda/a.cu", "/// @javaConstant N\nconstexpr int N = 3;\n__global__ void k() {}");
    project.compile(project.build());
    assertThat(project.read("out/p/A.java")).contains("public static final int N = 3;");
    assertThat(project.warnings).isEmpty();
  }
}
