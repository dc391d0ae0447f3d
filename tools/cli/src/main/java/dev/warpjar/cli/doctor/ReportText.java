package dev.warpjar.cli.doctor;

import dev.warpjar.cli.doctor.Report.BackendEntry;
import dev.warpjar.cli.doctor.Report.DeviceEntry;
import dev.warpjar.cli.doctor.Report.Evidence;
import dev.warpjar.cli.doctor.Report.Facts;
import dev.warpjar.cli.doctor.Report.Fault;
import dev.warpjar.cli.doctor.Report.LibraryEntry;
import dev.warpjar.cli.doctor.Report.Proof;
import dev.warpjar.model.CudaSymbolEvidence;
import java.io.PrintWriter;
import java.util.List;

/** The report for people. */
final class ReportText {
  private ReportText() {}

  static void print(Report report, PrintWriter out) {
    out.printf("Java %s on %s%n%nBackends%n", report.java(), report.platform());
    report.backends().forEach(backend -> print(backend, out));
    Evidence evidence = report.evidence();
    if (evidence != null) {
      out.printf("%nLibraries%n");
      evidence.libraries().forEach(library -> print(library, out));
      out.printf(
          "  Driver and cuBLAS complete: %s. Half matmul in cuBLAS: %s.%n",
          evidence.complete() ? "yes" : "no", evidence.supportsHalfMatmul() ? "yes" : "no");
    }
    print(report.toolkit(), out);
    if (!report.faults().isEmpty()) {
      out.printf("%nFaults%n");
    }
    for (Fault fault : report.faults()) {
      out.printf("  %s: %s%n    Remedy: %s%n", fault.subject(), fault.reason(), fault.remedy());
    }
    out.printf("%n%s%n", report.gpuUsable() ? "A GPU is usable." : "No GPU is usable.");
  }

  private static void print(Report.Toolkit toolkit, PrintWriter out) {
    out.printf("%nToolkit, for compiling kernels%n");
    if (toolkit.version() != null) {
      out.printf("  nvcc      %s, version %s%n", toolkit.nvcc(), toolkit.version());
    }
    if (toolkit.fault() == null) {
      out.printf("  host      %s%n", toolkit.hostCompiler());
    } else {
      out.print(toolkit.fault().indent(2));
    }
  }

  private static void print(BackendEntry backend, PrintWriter out) {
    out.printf(
        "  %-9s %s%n",
        backend.name(),
        !backend.usable()
            ? "not usable"
            : backend.simulated() ? "simulated on the CPU" : "CUDA " + backend.cudaVersion());
    for (DeviceEntry device : backend.devices()) {
      Facts facts = device.facts();
      if (facts == null) {
        out.printf("    device %s: cannot be opened%n", device.ordinal());
        continue;
      }
      out.printf(
          "    device %s: %s, capability %s, %s MiB, %s SMs, UUID %s%n",
          device.ordinal(),
          facts.name(),
          facts.capability(),
          facts.memoryBytes() >> 20,
          facts.multiprocessors(),
          facts.uuid());
      print("launch", device.launch(), out);
      print("half matmul", device.halfMatmul(), out);
    }
  }

  private static void print(String name, Proof proof, PrintWriter out) {
    out.printf("      %-12s %s%n", name, proof.passed() ? "ok, " + proof.detail() : "FAILED");
  }

  private static void print(LibraryEntry library, PrintWriter out) {
    if (library.location() == null) {
      out.printf(
          "  %-9s not loaded; tried %s%n", library.name(), String.join(", ", library.tried()));
      return;
    }
    List<String> lacking = absent(library.symbols());
    out.printf(
        "  %-9s %s%s, %s of %s required functions%n",
        library.name(),
        library.location(),
        library.version() == null ? "" : ", version " + library.version(),
        library.symbols().size() - lacking.size(),
        library.symbols().size());
    printUnlessEmpty("lacks", lacking, out);
    printUnlessEmpty("lacks the optional", absent(library.optionalSymbols()), out);
  }

  private static void printUnlessEmpty(String label, List<String> names, PrintWriter out) {
    if (!names.isEmpty()) {
      out.printf("            %s %s%n", label, String.join(", ", names));
    }
  }

  private static List<String> absent(List<CudaSymbolEvidence> symbols) {
    return symbols.stream().filter(it -> !it.present()).map(CudaSymbolEvidence::name).toList();
  }
}
