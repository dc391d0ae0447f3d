package dev.warpjar.ptx.report;

import dev.warpjar.ptx.syntax.PtxFunction;
import dev.warpjar.ptx.syntax.PtxModule;
import dev.warpjar.ptx.syntax.Statement;
import dev.warpjar.ptx.syntax.Statement.Instruction;
import dev.warpjar.ptx.syntax.Statement.Position;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Where in the user's own sources each instruction of a module comes from. */
public final class SourceMap {
  /** The file of an instruction without line information, whose line is then the PTX's. */
  public static final String PTX = "";

  private static final Pattern SUPPLIED =
      Pattern.compile(
          "warpjar/.*|/usr/(include|lib)/.*|/.*(/targets/[^/]+/include|/cuda[^/]*/include|/include/c\\+\\+)/.*");

  private final IdentityHashMap<Instruction, Site> sites = new IdentityHashMap<>();
  private final PtxModule module;
  private final int moduleHash;
  private final Map<Position, Position> callers = new HashMap<>();
  private @Nullable Position current;

  /**
   * An instruction's place.
   *
   * @param lines its own line, and then those of the calls that it is inlined at. There is at least
   *     one
   * @param branch null unless it is a conditional branch of the user's
   */
  public record Site(List<Tally.Line> lines, Tally.@Nullable Branch branch) {}

  /** Takes what tells the module from those of other tiers, in every process. */
  public SourceMap(PtxModule module, int moduleHash) {
    this.module = module;
    this.moduleHash = moduleHash;
    for (PtxFunction function : module.functions()) {
      current = null;
      walk(function.body());
    }
  }

  private void walk(List<Statement> statements) {
    for (Statement statement : statements) {
      switch (statement) {
        case Statement.Block block -> walk(block.statements());
        case Statement.Location location -> {
          current = location.position();
          callers.remove(current);
          location.inlinedAt().ifPresent(caller -> callers.put(location.position(), caller));
        }
        case Instruction instruction -> sites.put(instruction, siteOf(instruction));
        default -> {}
      }
    }
  }

  private Site siteOf(Instruction instruction) {
    Set<Tally.Line> lines = new LinkedHashSet<>();
    Set<Position> seen = new HashSet<>();
    for (Position at = current; at != null && seen.add(at); at = callers.get(at)) {
      if (isOwn(at)) {
        lines.add(new Tally.Line(module.files().getOrDefault(at.file(), PTX), at.line()));
      }
    }
    if (lines.isEmpty()) {
      lines.add(new Tally.Line(PTX, instruction.line()));
    }
    boolean isBranch =
        instruction.opcode().equals("bra")
            && instruction.guard().isPresent()
            && (current == null || isOwn(current));
    Tally.Line first = lines.iterator().next();
    return new Site(
        List.copyOf(lines),
        isBranch
            ? new Tally.Branch(
                first, current == null ? 0 : current.column(), moduleHash, sites.size())
            : null);
  }

  private boolean isOwn(Position position) {
    String file = module.files().get(position.file());
    return position.line() > 0 && file != null && !SUPPLIED.matcher(file).matches();
  }

  /** Returns null for an instruction that is not in the text. */
  public @Nullable Site find(Instruction instruction) {
    return sites.get(instruction);
  }

  /** Enters all lines and branches, so that those which never run are reported too. */
  public void declareIn(Tally tally) {
    for (Site site : sites.values()) {
      site.lines.forEach(line -> tally.add("", line, Metric.THREADS, 0));
      if (site.branch != null) {
        tally.add(site.branch, 0, 0);
      }
    }
  }
}
