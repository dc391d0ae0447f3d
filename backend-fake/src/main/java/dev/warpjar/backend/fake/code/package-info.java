/** A linked kernel, as the machine runs it. All of its launches share it. */
@NullMarked
package dev.warpjar.backend.fake.code;

import org.jspecify.annotations.NullMarked;
