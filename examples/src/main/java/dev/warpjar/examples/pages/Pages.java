package dev.warpjar.examples.pages;

import dev.warpjar.Device;
import dev.warpjar.Launch;
import dev.warpjar.examples.kernels.Paging;
import dev.warpjar.examples.kernels.Paging.Page;
import dev.warpjar.examples.kernels.Paging.Summary;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** {@code examples/run pages}. */
@Command(name = "pages", description = "Summarise a series that is kept in a table of pages.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Pages implements Runnable {
  @Spec CommandSpec spec;

  @Override
  public void run() {
    float[] series = new float[150];
    for (int i = 0; i < series.length; i++) {
      series[i] = i;
    }
    try (Device gpu = Device.open()) {
      summarise(gpu, Paging.load(gpu), series).forEach(spec.commandLine().getOut()::println);
    }
  }

  static List<Summary> summarise(Device gpu, Paging paging, float[] series) {
    try (var scope = gpu.newScope()) { // closes all that it made
      List<Page> pages = new ArrayList<>();
      for (int at = 0; at < series.length; at += Paging.PAGE_SAMPLES) {
        int used = Math.min(Paging.PAGE_SAMPLES, series.length - at);
        pages.add(new Page(scope.upload(Arrays.copyOfRange(series, at, at + used)), used));
      }
      int n = pages.size();
      var table = scope.upload(Page.TYPE, pages);
      var summaries = scope.allocate(Summary.TYPE, n);
      paging.summarise(Launch.over(n).withBlock(128), n, table, summaries);
      return summaries.toList();
    }
  }
}
