/** Cold starts of an application with 2,000 beans. */
@NullMarked
package dev.retry.benchmarks.startup;

import org.jspecify.annotations.NullMarked;
