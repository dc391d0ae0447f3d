/**
 * The policy behind the public types. Not exported. Each package below this one uses only those
 * before it: {@code context}, {@code stream}, {@code memory}, {@code copy}, {@code launch}, {@code
 * graph}.
 *
 * <p>Locks are taken in this order: a user's stream, an internal stream, then an event, a module, a
 * graph or an upload, and last a list.
 */
@NullMarked
package dev.warpjar.runtime;

import org.jspecify.annotations.NullMarked;
