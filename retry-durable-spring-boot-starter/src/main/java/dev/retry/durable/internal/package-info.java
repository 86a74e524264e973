/** Stores calls and runs them. It is not API, and may change in any release. */
@NullMarked
package dev.retry.durable.internal;

import org.jspecify.annotations.NullMarked;
