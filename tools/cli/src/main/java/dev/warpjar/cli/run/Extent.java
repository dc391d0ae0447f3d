package dev.warpjar.cli.run;

import dev.warpjar.model.Dim3;
import java.util.Arrays;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.TypeConversionException;

/** Reads X[,Y[,Z]]. */
final class Extent implements ITypeConverter<Dim3> {
  @Override
  public Dim3 convert(String text) {
    if (text.matches("[0-9]{1,10}(, ?[0-9]{1,10}){0,2}")) {
      long[] sizes =
          Arrays.stream((text + ",1,1").split(", ?")).mapToLong(Long::parseLong).toArray();
      if (Arrays.stream(sizes).allMatch(size -> size >= 1 && size <= Integer.MAX_VALUE)) {
        return new Dim3((int) sizes[0], (int) sizes[1], (int) sizes[2]);
      }
    }
    throw new TypeConversionException(
        "'%s' is not one to three sizes from 1 to %d. Write it like 256 or 16,16."
            .formatted(text, Integer.MAX_VALUE));
  }
}
