/** The types through which the starters run calls and take part in them. This is not API. */
@NullMarked
package dev.retry.internal.spi;

import org.jspecify.annotations.NullMarked;
