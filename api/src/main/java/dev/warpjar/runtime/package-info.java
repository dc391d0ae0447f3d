/**
 * The policy behind the public types: lifetime, order, waiting, staging, caching and faults. Not
 * exported. Locks are taken in this order: a stream's, then an event's or a module's.
 */
@NullMarked
package dev.warpjar.runtime;

import org.jspecify.annotations.NullMarked;
