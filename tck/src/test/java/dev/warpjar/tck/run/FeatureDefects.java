package dev.warpjar.tck.run;

import dev.warpjar.spi.RowCopies.Shape;
import java.util.List;

/** Defects for sections 14, 16 and 17. */
final class FeatureDefects {
  static final List<Defect> ALL =
      List.of(
          new Defect(
              "14.1",
              "counts priorities upwards",
              "greatest priority",
              b -> b.on("greatestPriority", _ -> 5)),
          new Defect(
              "16.1",
              "packs downloaded rows",
              "the download",
              b ->
                  b.on(
                      "copyRowsToHost",
                      call -> {
                        Shape shape = (Shape) call.lastArgument();
                        return call.with(
                                5,
                                new Shape(
                                    shape.rows(),
                                    shape.rowBytes(),
                                    shape.sourcePitch(),
                                    shape.rowBytes()))
                            .proceed();
                      })),
          new Defect(
              "16.1",
              "uploads rows at once",
              "the upload",
              b -> OrderDefects.jumpsTheQueue(b, "copyRowsToDevice")),
          new Defect(
              "16.2",
              "copies from a peer at once",
              "expected: <2> but was: <7>",
              b -> OrderDefects.jumpsTheQueue(b, "copyFromPeer")),
          new Defect(
              "17.1",
              "takes any address but zero",
              "address 256",
              b -> b.on("isDeviceAddress", call -> call.number(1) != 0)),
          new Defect(
              "17.2",
              "claims native handles for its own",
              "primary context",
              b -> b.on("hasNativeHandles", _ -> true).onNvidia = false));

  private FeatureDefects() {}
}
