/**
 * <b>Not API.</b> The engine behind the API, which the Spring Boot starters use too. Anything here
 * can change in any release.
 */
@NullMarked
package dev.retry.internal;

import org.jspecify.annotations.NullMarked;
