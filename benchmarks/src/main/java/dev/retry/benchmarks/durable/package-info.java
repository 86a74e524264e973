/** What durable calls cost on PostgreSQL. Only these classes have that module on their path. */
@NullMarked
package dev.retry.benchmarks.durable;

import org.jspecify.annotations.NullMarked;
