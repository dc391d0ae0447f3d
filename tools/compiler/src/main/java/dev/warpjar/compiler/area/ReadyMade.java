package dev.warpjar.compiler.area;

import static java.nio.charset.StandardCharsets.US_ASCII;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.warpjar.compiler.model.BuildException;
import dev.warpjar.compiler.signature.PtxInterface;
import dev.warpjar.compiler.store.Disk;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.ptx.PtxTier;
import dev.warpjar.ptx.syntax.PtxFunction;
import dev.warpjar.ptx.syntax.PtxModule;
import java.nio.file.Path;
import java.util.List;

/** Takes a PTX file as a variant. */
final class ReadyMade {
  private ReadyMade() {}

  static Variant read(Path folder, String name) {
    Path file = folder.resolve(name);
    if (file.toFile().length() > PtxModule.MAX_CHARACTERS) {
      throw new BuildException(
          "%s has more than %s bytes: split it".formatted(file, PtxModule.MAX_CHARACTERS));
    }
    // The driver and ptxas take only ASCII, even in comments.
    String text = new String(new String(Disk.readClean(file), UTF_8).getBytes(US_ASCII), US_ASCII);
    try {
      PtxModule module = PtxModule.parse(text);
      PtxTier tier = AreaSource.tierIn(name).map(PtxTier::parse).orElse(module.target());
      if (!module.target().runsOn(tier.capability())
          || module.target().suffix().compareTo(tier.suffix()) > 0) {
        throw new IllegalArgumentException(
            "its .target %s does not run on every %s device: name the file after its target"
                .formatted(module.target(), tier));
      }
      List<KernelSignature> layouts =
          module.kernels().stream().map(PtxFunction::signature).toList();
      if (layouts.stream().map(KernelSignature::name).distinct().count() < layouts.size()) {
        throw new IllegalArgumentException("it defines a kernel twice: rename or remove one");
      }
      return new Variant(tier, text, module.isa(), layouts, PtxInterface.of(module), false);
    } catch (IllegalArgumentException e) {
      throw new BuildException(file + ": " + e.getMessage(), e);
    }
  }
}
