/**
 * The state of a dependency that limits attempts: its budget, its circuit, its places and its
 * pause. This is not API.
 */
@NullMarked
package dev.retry.internal.limit;

import org.jspecify.annotations.NullMarked;
