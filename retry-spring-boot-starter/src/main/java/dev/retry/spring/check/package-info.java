/**
 * Checks every bean at start-up: it stops the application over a mistake, and warns of what is
 * doubtful.
 */
@NullMarked
package dev.retry.spring.check;

import org.jspecify.annotations.NullMarked;
