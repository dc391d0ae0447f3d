/**
 * Devices, their memory, and launches. Start at {@link dev.warpjar.Device#open()}.
 *
 * <p>Any thread, platform or virtual, may make any call. Beside the exceptions that each lists, a
 * call throws {@link IllegalStateException} if something it uses is closed, {@link
 * dev.warpjar.model.DeviceFaultException} once the GPU has faulted, and, where it waits, {@link
 * dev.warpjar.model.WaitInterruptedException}. Closing throws nothing, and closing twice does
 * nothing.
 */
@NullMarked
package dev.warpjar;

import org.jspecify.annotations.NullMarked;
