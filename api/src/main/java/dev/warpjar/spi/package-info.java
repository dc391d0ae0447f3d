/**
 * What a backend implements. Backends translate; validation, lifetime, caching and staging are
 * written once, above this package. {@code docs/specification.md} has the rules.
 */
@NullMarked
package dev.warpjar.spi;

import org.jspecify.annotations.NullMarked;
