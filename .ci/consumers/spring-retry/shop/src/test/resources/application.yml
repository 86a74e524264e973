# This file hides the main one.
retry.mail.attempts: 4
