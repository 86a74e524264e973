/** From the properties under {@code retry} to checked settings, and from a name to its retry. */
@NullMarked
package dev.retry.spring.config;

import org.jspecify.annotations.NullMarked;
