/** The loops that run a call, and the attempts that they make. This is not API. */
@NullMarked
package dev.retry.internal.call;

import org.jspecify.annotations.NullMarked;
