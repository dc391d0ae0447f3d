/** The driver's objects: devices, modules, streams and their commands. */
@NullMarked
package dev.warpjar.backend.fake.driver;

import org.jspecify.annotations.NullMarked;
