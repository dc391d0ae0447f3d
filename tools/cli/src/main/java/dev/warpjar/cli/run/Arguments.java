package dev.warpjar.cli.run;

import static java.util.stream.Collectors.joining;

import dev.warpjar.Device;
import dev.warpjar.DeviceArray;
import dev.warpjar.TensorMap;
import dev.warpjar.cli.Failure;
import dev.warpjar.ptx.KernelParameter;
import dev.warpjar.ptx.KernelParameter.Kind;
import dev.warpjar.ptx.KernelSignature;
import dev.warpjar.ptx.syntax.CppNames;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The ARGs of a run: checks them against a kernel, and turns them into what a launch takes. */
final class Arguments {
  private final List<String> texts;
  private final List<Argument> arguments = new ArrayList<>();

  Arguments(List<String> texts) {
    this.texts = texts;
    for (String text : texts) {
      try {
        arguments.add(Argument.parse(text));
      } catch (IllegalArgumentException e) {
        throw wrong(arguments.size(), String.valueOf(e.getMessage()));
      }
    }
  }

  /** Lists the files to write, in the order of {@link #outputArrays}. */
  List<Path> outputPaths() {
    return arguments.stream().flatMap(argument -> argument.output().stream()).toList();
  }

  /** Picks the arrays to write from what {@link #values} returned. */
  List<DeviceArray.OfByte> outputArrays(List<Object> values) {
    List<DeviceArray.OfByte> arrays = new ArrayList<>();
    for (int i = 0; i < values.size(); i++) {
      if (arguments.get(i).output().isPresent()) {
        arrays.add((DeviceArray.OfByte) values.get(i));
      }
    }
    return arrays;
  }

  List<Object> values(KernelSignature kernel, Device device) throws IOException {
    List<KernelParameter> parameters = kernel.parameters();
    if (parameters.size() != arguments.size()) {
      throw Failure.badInput(
          "%s takes %d arguments and was given %d. Give one ARG for each parameter."
              .formatted(CppNames.declaration(kernel), parameters.size(), arguments.size()));
    }
    List<Object> values = new ArrayList<>();
    for (KernelParameter parameter : parameters) {
      values.add(value(values.size(), parameter, device));
    }
    // A map may come before its array.
    for (int i = 0; i < values.size(); i++) {
      if (values.get(i) instanceof MapArgument map) {
        values.set(i, tensorMap(i, map, values));
      }
    }
    return values;
  }

  private TensorMap tensorMap(int index, MapArgument map, List<Object> values) {
    if (map.argument() < 1
        || map.argument() > values.size()
        || !(values.get(map.argument() - 1) instanceof DeviceArray array)) {
      throw wrong(
          index,
          "argument %d is no array. Name an in:, out: or inout: argument, counted from 1."
              .formatted(map.argument()));
    }
    try {
      return map.of(array);
    } catch (IllegalArgumentException e) {
      throw wrong(index, String.valueOf(e.getMessage()));
    }
  }

  private Object value(int index, KernelParameter parameter, Device device) throws IOException {
    return switch (arguments.get(index)) {
      case Argument.Scalar(var type, var value) when type.fits(parameter) -> value;
      case MapArgument map when takesMap(parameter) -> map;
      case Argument.Zeros(var bytes, _) when takesArray(parameter) ->
          OutputArrays.on(device).zeros(bytes);
      case Argument.FromFile(var from, _) when takesArray(parameter) -> upload(from, device);
      case Argument.FromFile(var from, var to)
          when parameter.kind() == Kind.BYTES && to.isEmpty() ->
          struct(index, from, parameter.sizeBytes());
      default ->
          throw wrong(
              index,
              "its parameter is %s. Write %s."
                  .formatted(CppNames.declaration(parameter), forms(parameter)));
    };
  }

  private static boolean takesArray(KernelParameter parameter) {
    return parameter.sizeBytes() == Long.BYTES && parameter.kind() != Kind.FLOAT;
  }

  private static boolean takesMap(KernelParameter parameter) {
    return parameter.sizeBytes() == TensorMap.TYPE.byteSize();
  }

  private static String forms(KernelParameter parameter) {
    List<String> forms = new ArrayList<>();
    Arrays.stream(ScalarType.values())
        .filter(type -> type.fits(parameter))
        .forEach(type -> forms.add(type + ":VALUE"));
    if (takesMap(parameter)) {
      forms.add(MapArgument.FORM);
    }
    if (takesArray(parameter)) {
      forms.add("an array as in:PATH, out:BYTES:PATH or inout:FROM:TO");
    } else if (parameter.kind() == Kind.BYTES) {
      forms.add("in:PATH with a file of its " + parameter.sizeBytes() + " bytes");
    }
    return forms.stream().collect(joining(" or "));
  }

  private static DeviceArray upload(Path file, Device device) throws IOException {
    if (!Files.isRegularFile(file)) {
      return device.upload(InputFiles.read(file, InputFiles.MAX_PIPE_BYTES));
    }
    try (FileChannel channel = FileChannel.open(file);
        Arena arena = Arena.ofShared()) {
      MemorySegment content = channel.map(FileChannel.MapMode.READ_ONLY, 0, channel.size(), arena);
      return device.upload(content);
    }
  }

  private byte[] struct(int index, Path file, int size) throws IOException {
    byte[] bytes = InputFiles.read(file, KernelParameter.MAX_TOTAL_BYTES);
    if (bytes.length != size) {
      throw wrong(
          index,
          "it has %d bytes, and its parameter is a value of %d. Give a file of that size."
              .formatted(bytes.length, size));
    }
    return bytes;
  }

  private Failure wrong(int index, String causeAndRemedy) {
    return Failure.badInput(
        "Argument %d, '%s', is wrong: %s".formatted(index + 1, texts.get(index), causeAndRemedy));
  }
}
