package dev.warpjar.backend.fake.code;

import java.util.Set;

/**
 * What an address may have been computed from.
 *
 * @param parameterOffsets where those of the kernel's 64-bit parameters and fields lie
 * @param mayBeAnyParameter whether a part has come through a call or the stack
 * @param mayBeForeign whether a part has been read from global, shared or constant memory
 */
public record AddressSources(
    Set<Long> parameterOffsets, boolean mayBeAnyParameter, boolean mayBeForeign) {
  public static final AddressSources UNKNOWN = new AddressSources(Set.of(), true, false);
}
