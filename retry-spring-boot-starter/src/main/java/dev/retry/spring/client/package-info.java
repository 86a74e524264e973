/** What the exceptions of other libraries say: statuses, requested waits, default hard stops. */
@NullMarked
package dev.retry.spring.client;

import org.jspecify.annotations.NullMarked;
