/** A stand-in for a mail server, which fails on request. */
package dev.retry.sample.mail;
