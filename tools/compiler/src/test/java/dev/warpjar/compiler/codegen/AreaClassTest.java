package dev.warpjar.compiler.codegen;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.warpjar.compiler.signature.AreaInterface;
import dev.warpjar.compiler.signature.AreaInterface.Kernel;
import dev.warpjar.compiler.signature.AreaInterface.Variable;
import dev.warpjar.compiler.signature.CType;
import dev.warpjar.compiler.signature.CType.Enumeration;
import dev.warpjar.compiler.signature.CType.Scalar;
import dev.warpjar.compiler.signature.Member;
import dev.warpjar.compiler.store.Disk;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AreaClassTest {
  /** Java's words, and every name that generated code uses for itself. */
  private static final List<String> NAMES =
      List.of(
          ("_ final native null true var record yield java dev p launch call in out at i array"
                  + " value values valueOf variable module kernels load close wait equals hashCode"
                  + " toString getClass read write of other that constant name ordinal BYTES AREA"
                  + " Area area Kernel Launch Device DeviceArray DeviceVariable KernelModule"
                  + " BindingV1 String Object Override Integer Float Record Enum AutoCloseable"
                  + " SuppressWarnings TYPE Fields bytes stream loaded index on ElementType KernelFamily DeviceStream Deprecated x<int,2> InputStream IllegalStateException Arrays a$b é 名 x<int,-1>")
              .split(" ", -1));

  private static final List<String> COMMENTS =
      List.of(
          "",
          "*/ int x; /*",
          "/ \\u002a\\u002f C:\\users \\",
          "@deprecated\n@param\n{@link Nothing} {@code <b> & }}",
          "@param out\n@param in the\nrest */\n\n@return \u202e\0 %s {");

  private final Random random = new Random(5);

  @ParameterizedTest
  @ValueSource(ints = {1, 2})
  void anyNamesAndCommentsGiveSourceWithoutWarnings(int version, @TempDir Path root) {
    List<String> names = NAMES.stream().filter(name -> name.matches("[A-Z][a-z].*")).toList();
    List<ClassName> classes = ClassName.ofAreas("p", names);
    Set<String> siblings = classes.stream().map(ClassName::simple).collect(Collectors.toSet());
    List<AreaInterface> areas = classes.stream().map(_ -> area()).toList();
    Bindings bindings = new Bindings(version, false);
    SharedTypes shared = new SharedTypes("p", bindings, areas, siblings);
    Map<ClassName, String> texts = new HashMap<>(shared.sources());
    for (int i = 0; i < areas.size(); i++) {
      texts.put(
          classes.get(i),
          AreaClass.source(classes.get(i), "a\"\\u000a*/", areas.get(i), bindings, shared));
    }
    List<Path> sources = new ArrayList<>();
    texts.forEach(
        (name, text) -> {
          sources.add(root.resolve(name.path() + ".java"));
          Disk.write(sources.getLast(), text.getBytes(UTF_8));
        });
    assertThat(StrictJavac.complaints(sources, root)).isEmpty();
  }

  private AreaInterface area() {
    Map<String, CType> targets =
        Map.of(
            "S", struct(2), "T", struct(1), "P", new CType.Pointer("S", Optional.empty(), 8, "S"));
    List<AreaInterface.Constant> constants =
        some(
            4,
            () ->
                new AreaInterface.Constant(
                    any(NAMES),
                    any(List.of(Scalar.F32, Scalar.U64, Scalar.BOOL, Scalar.I8)),
                    random.nextLong(),
                    any(COMMENTS)));
    return new AreaInterface(
        some(8, this::kernel), some(4, this::variable), constants, targets, false);
  }

  private CType struct(int depth) {
    return new CType.Struct(
        any(NAMES), 8, any(COMMENTS), some(4, () -> member(depth - 1)), random.nextInt(8) == 0);
  }

  @Test
  void whatExceedsTheJvmsLimitsStillCompiles(@TempDir Path root) {
    List<Member> many = Collections.nCopies(200, new Member("x", "double", Scalar.F64, 0, false));
    Member wide = new Member("s", "S", new CType.Struct("S", 1600, "", many, false), 0, false);
    List<Kernel> kernels =
        List.of(
            new Kernel("a", "", "a", "", many, ""),
            new Kernel("b", "", "b", "", List.of(wide), ""));
    String source = source(kernels);
    Disk.write(root.resolve("A.java"), source.getBytes(UTF_8));
    assertThat(StrictJavac.complaints(List.of(root.resolve("A.java")), root)).isEmpty();
    assertThat(source).contains("Kernel a()", "void b(Launch launch, byte[] s)");
  }

  @Test
  void aDoxygenCommentBecomesJavadoc() {
    String comment = "\\brief Adds.\n\nIf a < b.\n@param[in] int how\n  many";
    Member count = new Member("int", "size_t", Scalar.U64, 0, false);
    assertThat(source(List.of(new Kernel("k", "", "k", comment, List.of(count), ""))))
        .containsIgnoringWhitespaces(
            """
            /**
             * Adds.
             *
             * <p>If a &lt; b.
             *
             * @param launch the grid, the block and the stream
             * @param int_ how many ({@code size_t})
             */
            public void k(Launch launch, long int_) {
            """);
  }

  private static String source(List<Kernel> kernels) {
    Bindings first = new Bindings(1, false);
    return AreaClass.source(
        new ClassName("p", "A"),
        "a",
        new AreaInterface(kernels, List.of()),
        first,
        new SharedTypes("p", first, List.of(), Set.of()));
  }

  private Kernel kernel() {
    String entry = "k" + random.nextInt(1 << 30);
    List<Member> parameters = some(4, () -> member(2));
    return new Kernel(
        entry,
        any(List.of("", "a::b")),
        any(NAMES),
        any(COMMENTS),
        parameters,
        any(List.of("", "", "", "load", "on", "x<>")));
  }

  private Variable variable() {
    return new Variable(
        "v",
        any(List.of("", "a")),
        member(2),
        random.nextBoolean(),
        any(COMMENTS),
        random.nextInt(4) == 0);
  }

  private Member member(int depth) {
    return new Member(any(NAMES), any(NAMES) + "*/", type(depth), 0, random.nextBoolean());
  }

  private CType type(int depth) {
    Scalar scalar = any(Stream.of(Scalar.values()).filter(s -> s != Scalar.WORD).toList());
    return switch (random.nextInt(depth == 0 ? 3 : 6)) {
      case 0 -> scalar;
      case 1 -> {
        String target = any(List.of("", "", "S", "T", "P"));
        yield new CType.Pointer(
            "T",
            Optional.of(scalar).filter(_ -> target.isEmpty() && random.nextBoolean()),
            1,
            target);
      }
      case 2 ->
          new Enumeration(
              any(NAMES),
              any(List.of(Scalar.I8, Scalar.I16, Scalar.I32, Scalar.I64)),
              any(COMMENTS),
              some(5, () -> new Enumeration.Constant(any(NAMES), random.nextLong())),
              random.nextInt(8) == 0);
      case 3 -> new CType.Array(type(depth - 1), 2);
      default -> struct(depth);
    };
  }

  private <T> T any(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  private <T> List<T> some(int most, Supplier<T> maker) {
    return Stream.generate(maker).limit(1L + random.nextInt(most)).toList();
  }
}
