retry:
  endpoint:
    writable: true
  durable:
    table: outbox
    initialize-schema: always
    threads: 2
    poll-interval: 50ms
    recover-after: 3s
  defaults:
    type: constant
    delay: 10ms
    after-commit: warn
  strategies:
    receipts:
      max-attempts: 3
    hasty:
      attempt-timeout: 200ms
      max-attempts: 2
    replica:
      retry-on-status: 404, 5xx, UNAVAILABLE
    payments:
      cases: throttled
    throttled:
      retry-on-status: 429
      delay: 5s
      max-attempts: 4
    careful:
      after-commit: stop
    idempotent:
      after-commit: retry
    guarded:
      max-attempts: 5
      circuit-breaker: 50%
      circuit-window: 4
      circuit-open-for: 1h
    customized:
      max-attempts: 3
    adjustable:
      max-attempts: ${adjustable-attempts:3}

management:
  endpoints:
    web:
      exposure:
        include: retry, deadletters
server:
  address: 127.0.0.1
  port: 0
spring:
  main:
    banner-mode: "off"
logging:
  level:
    root: error
