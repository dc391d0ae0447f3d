package dev.warpjar.backend.fake.differential;

import static java.util.Objects.requireNonNull;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.GZIPInputStream;
import java.util.zip.GZIPOutputStream;

/**
 * What a GPU answered for one family, by the text of each form. An exact form keeps only a digest
 * of its answer, and an approximate one every value.
 */
record HardwareRecord(String device, Map<String, long[]> answers) {
  private static final int VERSION = 1;

  HardwareRecord(String device) {
    this(device, new LinkedHashMap<>());
  }

  /** Returns what the record keeps of an answer. */
  static long[] condense(Form form, long[] answer) {
    if (!form.tolerance().isExact()) {
      return answer;
    }
    ByteBuffer bytes = ByteBuffer.allocate(answer.length * Long.BYTES);
    bytes.asLongBuffer().put(answer);
    // Two different polynomials make a 64-bit check.
    CRC32 upper = new CRC32();
    CRC32C lower = new CRC32C();
    upper.update(bytes.array());
    lower.update(bytes.array());
    return new long[] {(upper.getValue() << 32) | lower.getValue()};
  }

  void add(Form form, long[] answer) {
    answers.put(form.text(), condense(form, answer));
  }

  void write(Path folder, String family) throws IOException {
    var file = new GZIPOutputStream(Files.newOutputStream(folder.resolve(fileName(family))));
    try (var out = new DataOutputStream(new BufferedOutputStream(file))) {
      out.writeInt(VERSION);
      out.writeUTF(device);
      out.writeInt(answers.size());
      for (var answer : answers.entrySet()) {
        out.writeUTF(answer.getKey());
        out.writeInt(answer.getValue().length);
        for (long word : answer.getValue()) {
          out.writeLong(word);
        }
      }
    }
  }

  static HardwareRecord read(String family) throws IOException {
    String name = fileName(family);
    var file = requireNonNull(HardwareRecord.class.getResourceAsStream(name), name);
    try (var in = new DataInputStream(new BufferedInputStream(new GZIPInputStream(file)))) {
      if (in.readInt() != VERSION) {
        throw new IOException(name + " has another version. Record it again.");
      }
      HardwareRecord record = new HardwareRecord(in.readUTF());
      for (int forms = in.readInt(); forms > 0; forms--) {
        String text = in.readUTF();
        long[] words = new long[in.readInt()];
        for (int i = 0; i < words.length; i++) {
          words[i] = in.readLong();
        }
        record.answers.put(text, words);
      }
      return record;
    }
  }

  private static String fileName(String family) {
    return family + ".answers.gz";
  }
}
