/** Adapts {@code Mono}, {@code Flux}, suspending functions and {@code Flow}. */
@NullMarked
package dev.retry.spring.reactive;

import org.jspecify.annotations.NullMarked;
