/** The settings of a retry, and the decision that follows a failure. This is not API. */
@NullMarked
package dev.retry.internal.policy;

import org.jspecify.annotations.NullMarked;
