package dev.warpjar.tck.run;

import dev.warpjar.spi.RowCopies.Shape;
import java.util.List;

/** Defects for sections 14, 16, 17, 20 and 21. */
final class FeatureDefects {
  static final List<Defect> ALL =
      List.of(
          Defect.mutant(
              "20.1", "TensorMaps.encodeTiled: tensor.strides dropped", "a tile of rank 2"),
          Defect.mutant(
              "20.2", "TensorMaps.encodeTiled: tensor.swizzle dropped", "a swizzle of 32 bytes"),
          Defect.mutant("20.3", "TensorMaps.encodeTiled: tensor.l2Promotion dropped", "a refusal"),
          Defect.mutant("21.1", "DependentLauncher.launchDependent: skipped", "1234"),
          Defect.mutant(
              "21.2",
              "DependentLauncher.launchDependent: cluster.y dropped",
              "the cluster's extents"),
          Defect.mutant(
              "21.4",
              "ClusterOccupancy.residentClusters: sharedBytes dropped",
              "the number of clusters"),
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
