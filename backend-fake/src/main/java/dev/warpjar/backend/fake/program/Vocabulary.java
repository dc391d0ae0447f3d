package dev.warpjar.backend.fake.program;

import dev.warpjar.ptx.syntax.Operand;
import dev.warpjar.ptx.syntax.Statement.Instruction;
import java.util.Set;
import java.util.regex.Pattern;

/** The words of the ISA, whether or not the fake can run them. */
public final class Vocabulary {
  private static final Set<String> OPCODES =
      words(
          """
          abs activemask add addc alloca and applypriority atom bar barrier bfe bfi bfind bmsk bra
          brev brkpt brx call clusterlaunchcontrol clz cnot copysign cos cp createpolicy cvt cvta
          discard div dp2a dp4a elect ex2 exit fence fma fns getctarank griddepcontrol isspacep
          istypep ld ldmatrix ldu lg2 lop3 mad mad24 madc mapa match max mbarrier membar min mma
          mov movmatrix mul mul24 multimem nanosleep neg not or pmevent popc prefetch prefetchu
          prmt rcp red redux rem ret rsqrt sad selp set setmaxnreg setp shf shfl shl shr sin slct
          sqrt st stackrestore stacksave stmatrix sub subc suld suq sured sust szext tanh tcgen05
          tensormap testp tex tld4 trap txq vabsdiff vabsdiff2 vabsdiff4 vadd vadd2 vadd4 vavrg2
          vavrg4 vmad vmax vmax2 vmax4 vmin vmin2 vmin4 vote vset vset2 vset4 vshl vshr vsub vsub2
          vsub4 wgmma wmma xor
          """);

  private static final Set<String> READ_FIRST_OPERAND =
      words("bra brx call nanosleep stackrestore pmevent setmaxnreg wgmma tcgen05");

  private static final Pattern SPECIAL_REGISTER =
      Pattern.compile(
          "%(n?tid|laneid|n?warpid|n?ctaid|n?smid|gridid|is_explicit_cluster|n?clusterid"
              + "|cluster_n?cta(id|rank)|lanemask_(eq|le|lt|ge|gt)|clock(_hi|64)?|pm[0-7](_64)?"
              + "|envreg[0-9]+|globaltimer(_lo|_hi)?|reserved_smem_offset_\\w+"
              + "|(total|aggr|dynamic)_smem_size|current_graph_exec)");

  private Vocabulary() {}

  private static Set<String> words(String text) {
    return Set.of(text.strip().split("\\s+", -1));
  }

  static boolean isOpcode(String word) {
    return OPCODES.contains(word);
  }

  static boolean isSpecialRegister(String name) {
    return SPECIAL_REGISTER.matcher(name).matches();
  }

  /**
   * Tells whether an instruction starts a bulk copy, a warpgroup's product or a store that an
   * {@code mbarrier} counts.
   */
  public static boolean isAsynchronous(Instruction instruction) {
    return switch (instruction.opcode()) {
      case "wgmma" -> true;
      case "cp" -> instruction.modifiers().contains("bulk");
      case "st", "red" -> instruction.modifiers().contains("async");
      default -> false;
    };
  }

  /** Tells whether an instruction gives its first operand a new value in every lane. */
  static boolean overwritesFirstOperand(Instruction instruction) {
    if (instruction.guard().isPresent() || instruction.operands().isEmpty()) {
      return false;
    }
    return switch (instruction.opcode()) {
      case "bar", "barrier" -> instruction.modifiers().contains("red");
      case "elect" -> false;
      default ->
          !(instruction.operands().getFirst() instanceof Operand.Address)
              && !READ_FIRST_OPERAND.contains(instruction.opcode());
    };
  }
}
