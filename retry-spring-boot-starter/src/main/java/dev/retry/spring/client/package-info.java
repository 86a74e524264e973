/**
 * Reads what the exceptions of other libraries say: a status, a wait that the server asks for, and
 * whether a retry can succeed. {@link dev.retry.spring.client.ClientRules} judges a failure by
 * that. Each library has a reader of its own, which is loaded when that library first throws.
 */
@NullMarked
package dev.retry.spring.client;

import org.jspecify.annotations.NullMarked;
