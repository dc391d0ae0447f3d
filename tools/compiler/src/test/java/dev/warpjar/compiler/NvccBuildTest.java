package dev.warpjar.compiler;

import static dev.warpjar.compiler.Project.targets;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.warpjar.compiler.model.AreaSettings;
import dev.warpjar.compiler.store.Disk;
import dev.warpjar.ptx.manifest.AreaManifest;
import dev.warpjar.ptx.manifest.AreaUsage;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

@Tag("slow")
class NvccBuildTest {
  private Project project;

  @BeforeEach
  void create(@TempDir Path root) {
    Project.assumeNvcc();
    project = new Project(root.resolve("déjà vu, 2"));
  }

  @Test
  void aSyntaxErrorShowsItsFileAndLine() {
    project.write("cuda/a.cu", "\n__global__ void k() { oops; }");
    assertThatThrownBy(() -> project.compile(project.build()))
        .hasMessageContainingAll("déjà vu, 2/cuda/a.cu(2): error", "\"oops\" is undefined");
    assertThat(project.outputs()).isEmpty();
  }

  @Test
  void spillsAreRecorded() {
    String loads = "";
    String stores = "";
    for (int i = 0; i < 60; i++) {
      loads += "ld.volatile.global.b32 r%d, [p];".formatted(i);
      stores = "st.volatile.global.b32 [p], r%d;".formatted(i) + stores;
    }
    String body = ".reg .b32 r<60>; .reg .b64 p; ld.param.u64 p, [x];" + loads + stores;
    project.write("cuda/a.ptx", Project.ptx("sm_75", ".param .u64 x", body));
    var few =
        AreaSettings.DEFAULT.withCubins(List.of("sm_90")).withNvccArgs(List.of("-maxrregcount=32"));
    project.compile(project.build().settings(few));
    AreaUsage.Kernel usage =
        AreaUsage.read(Disk.read(project.root.resolve("out/p/A.warpjar-area/usage.txt")))
            .kernels()
            .getFirst();
    assertThat(usage.registers()).isBetween(1, 32);
    assertThat(List.of(usage.stackBytes(), usage.spillStoreBytes(), usage.spillLoadBytes()))
        .allMatch(bytes -> bytes >= (60 - 32) * 4);
  }

  @Test
  void structsOfEqualSizeMustAgreeFieldByField() {
    project.write(
        "cuda/a.cu",
        """
        #if __CUDA_ARCH__ >= 800
        struct Inner { float gain; };
        #else
        struct Inner { int gain; };
        #endif
        struct Outer { int n; Inner inner[2]; };
        __global__ void k(int*, Outer options) {}
        """);
    assertThatThrownBy(() -> project.compile(project.build().settings(targets("sm_75 sm_80", ""))))
        .hasMessageContaining(
            "parameter 2 of kernel k (options.inner[].gain) is i32 in sm_75 but f32 in sm_80");
  }

  @Test
  void eachGpuGetsACubinOfTheVariantThatItChooses() {
    String tile = ".shared .b32 tile[64]; .reg .b32 r; ld.volatile.shared.b32 r, [tile];";
    project
        .write("cuda/a.sm_75.ptx", Project.ptx("sm_75", "", ""))
        .write("cuda/a.sm_80.ptx", Project.ptx("sm_80", "", ""))
        .write("cuda/a.sm_90a.ptx", Project.ptx("sm_90a", "", tile));
    project.compile(project.build().settings(targets("", "sm_75 sm_86 sm_90 sm_120")));
    assertThat(project.manifest("A").variants())
        .flatExtracting(variant -> variant.cubins().stream().map(variant::fileName).toList())
        .containsExactly(
            "sm_75.sm_75.cubin", "sm_75.sm_86.cubin", "sm_75.sm_120.cubin", "sm_90a.sm_90a.cubin");
    List<AreaUsage.Kernel> usages =
        AreaUsage.read(Disk.read(project.root.resolve("out/p/A.warpjar-area/usage.txt"))).kernels();
    assertThat(usages).extracting(AreaUsage.Kernel::sharedBytes).containsExactly(0, 0, 0, 256);
    assertThat(usages).allMatch(usage -> usage.registers() > 0);
  }

  @Test
  void onlyWhatChangedIsCompiledAgain() {
    project
        .write("shared/factor.h", "#define FACTOR 3")
        .write("cuda/user.cu", "#include <factor.h>\n__global__ void k(int* x) { *x = FACTOR; }")
        .write("cuda/OTHER.CU", "__global__ void k() {}");
    assertThat(rebuild()).hasSize(2);
    assertThat(rebuild()).isEmpty();
    project.write("shared/factor.h", "#define FACTOR 4321");
    assertThat(rebuild()).containsExactly("Compiling user.cu for sm_75");
    assertThat(project.read("out/p/User.warpjar-area/sm_75.ptx")).contains("4321");
    project.write("cuda/factor.h", "#define FACTOR 8765");
    assertThat(rebuild()).containsExactly("Compiling user.cu for sm_75");
    assertThat(project.read("out/p/User.warpjar-area/sm_75.ptx")).contains("8765");
  }

  private List<String> rebuild() {
    project.compile(project.build().includeDirectory(project.root.resolve("shared")));
    return project.toolRuns();
  }

  @Test
  void definesReachNvccAsTheyWereWritten() {
    project.write(
        "cuda/a.cu",
        """
        constexpr int list[] = {LIST};
        static_assert(list[1] == 2 && sizeof(TEXT) == 5 && TEXT[3] == '\\\\');
        __global__ void NAME() {}
        """);
    var own = AreaSettings.DEFAULT.withDefines(List.of("LIST=1,2", "TEXT=\"a b\\\\\"", "NAME=k"));
    project.compile(project.build().area("a", own));
    assertThat(project.manifest("A").kernels()).singleElement().hasToString("_Z1kv()");
  }

  @Test
  void twoFoldersAndALockWithoutAToolkitGiveTheSameBytes() {
    String source =
        """
        #include <cassert>
        #include "../shared/check.cuh"
        namespace { __device__ int calls; __global__ void k(int* x) { check(*x + calls++); } }
        void* use() { return (void*) k; }
        """;
    String header = "static __device__ __noinline__ void check(int x) { assert(x); }\n";
    var settings = Project.targets("sm_75", "sm_90").withNvccArgs(List.of("-lineinfo"));
    project.write("cuda/a.cu", source).write("shared/check.cuh", header);
    project.compile(project.build().settings(settings));

    Project other = new Project(project.root.resolveSibling("other/place"));
    other.write("cuda/a.cu", "\uFEFF" + source.replace("\n", "\r\n"));
    other.write("shared/check.cuh", header).build().settings(settings).lock();
    Disk.mirror(other.root.resolve("work"), Map.of());
    other.compile(other.buildWithoutToolkit().settings(settings));
    assertThat(other.outputs()).isEqualTo(project.outputs());
    assertThat(other.manifest("A").variants())
        .flatExtracting(AreaManifest.Variant::cubins)
        .hasSize(1);

    other.write("shared/check.cuh", header + "\n");
    assertThatThrownBy(() -> other.compile(other.buildWithoutToolkit().settings(settings)))
        .hasMessageContainingAll("check.cuh has changed", "no nvcc");
  }
}
