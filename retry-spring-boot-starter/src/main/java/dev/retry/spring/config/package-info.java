/** Declares the keys under {@code retry}, and holds their values and the report of mistakes. */
@NullMarked
package dev.retry.spring.config;

import org.jspecify.annotations.NullMarked;
