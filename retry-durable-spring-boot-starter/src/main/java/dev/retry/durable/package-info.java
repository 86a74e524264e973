/** Retried calls that are stored in the application's database, and outlive the process. */
@NullMarked
package dev.retry.durable;

import org.jspecify.annotations.NullMarked;
