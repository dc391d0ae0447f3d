package dev.warpjar.cli.run;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.ATOMIC_MOVE;
import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.WRITE;

import dev.warpjar.DeviceArray;
import dev.warpjar.cli.Failure;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFileAttributeView;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;

/**
 * The files that a run writes. Each goes to a draft beside it, and none is replaced until every
 * draft is whole.
 */
final class OutputFiles {
  private static final int CHUNK_BYTES = 1 << 24;

  /** A device or a pipe cannot be replaced, so it is written in place. */
  private record Output(Path path, boolean inPlace) {}

  private final List<Output> outputs = new ArrayList<>();

  /** Checks the paths, so that a mistake shows before the kernel has run. */
  OutputFiles(List<Path> paths) throws IOException {
    for (Path path : paths) {
      Output output = check(path);
      if (!output.inPlace() && outputs.contains(output)) {
        throw Failure.badInput(path + " is written by two arguments. Give each its own file.");
      }
      outputs.add(output);
    }
  }

  private static Output check(Path path) throws IOException {
    Path absolute = path.toAbsolutePath();
    Path folder = absolute.getParent();
    if (folder == null || Files.isDirectory(path)) {
      throw Failure.badInput("Cannot write " + path + ", which is a folder. Name a file.");
    }
    if (!Files.isDirectory(folder)) {
      throw Failure.badInput(
          "Cannot write %s, since there is no folder %s. Create it first.".formatted(path, folder));
    }
    boolean exists = Files.exists(path);
    boolean descriptor = absolute.startsWith("/dev/stdout") || absolute.startsWith("/dev/fd");
    if (exists && (descriptor || !Files.isRegularFile(path))) {
      return new Output(path, true);
    }
    Path real = exists ? path.toRealPath() : folder.toRealPath().resolve(path.getFileName());
    if (!Files.isWritable(real.resolveSibling("")) || (exists && !Files.isWritable(real))) {
      throw Failure.badInput("Cannot write " + path + ". Check its permissions and its folder's.");
    }
    return new Output(real, false);
  }

  /** What goes in a file. */
  private interface Content {
    void writeTo(OutputStream out) throws IOException;
  }

  /** Writes the arrays and then the texts, each to the path at the same index. */
  void write(List<DeviceArray.OfByte> arrays, List<String> texts) throws IOException {
    List<Content> contents = new ArrayList<>();
    arrays.forEach(array -> contents.add(out -> copy(array, out)));
    texts.forEach(text -> contents.add(out -> out.write(text.getBytes(UTF_8))));
    List<Path> drafts = outputs.stream().map(OutputFiles::draftOf).toList();
    try {
      for (int i = 0; i < outputs.size(); i++) {
        write(contents.get(i), outputs.get(i), drafts.get(i));
      }
      for (int i = 0; i < outputs.size(); i++) {
        if (!outputs.get(i).inPlace()) {
          Files.move(drafts.get(i), outputs.get(i).path(), ATOMIC_MOVE);
        }
      }
    } finally {
      for (Path draft : drafts) {
        Files.deleteIfExists(draft);
      }
    }
  }

  private static Path draftOf(Output output) {
    Path draft = output.path().resolveSibling(".warpjar-" + UUID.randomUUID());
    draft.toFile().deleteOnExit(); // After an interrupt.
    return draft;
  }

  private static void copy(DeviceArray.OfByte array, OutputStream to) throws IOException {
    for (long from = 0; from < array.length(); from += CHUNK_BYTES) {
      to.write(array.slice(from, Math.min(CHUNK_BYTES, array.length() - from)).toArray());
    }
  }

  private static void write(Content content, Output output, Path draft) {
    Path path = output.path();
    try (OutputStream out =
        output.inPlace()
            ? Files.newOutputStream(path, WRITE, APPEND)
            : Files.newOutputStream(draft)) {
      var attributes = Files.getFileAttributeView(path, PosixFileAttributeView.class);
      if (!output.inPlace() && attributes != null && Files.exists(path)) {
        Files.setPosixFilePermissions(draft, attributes.readAttributes().permissions());
      }
      content.writeTo(out);
    } catch (IOException e) {
      throw Failure.badInput(
          "Cannot write %s: %s. No file was changed. Make room, or write elsewhere."
              .formatted(path, e.getMessage()));
    }
  }
}
