/** Finds the properties under {@code retry} and binds them to settings. */
@NullMarked
package dev.retry.spring.config.read;

import org.jspecify.annotations.NullMarked;
