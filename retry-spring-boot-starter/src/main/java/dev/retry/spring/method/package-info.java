/** Finds the retried methods and calls them, with their fallbacks and conditions. */
@NullMarked
package dev.retry.spring.method;

import org.jspecify.annotations.NullMarked;
