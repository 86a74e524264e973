retry:
  strategies:
    payments:                 # the bean of this name supplies the waits
      max-attempts: 4
      give-up-after: 30s
      budget: 10%
      attempt-timeout: 5s
    lookups:                  # no bean: the entry is the whole strategy
      type: constant
      delay: 50ms
      max-attempts: 2
      attempt-timeout: 2s
      circuit-breaker: 50%
      circuit-window: 6       # small, for the tour; a busy service wants 100
    receipts:
      type: linear
      delay: 100ms
      max-attempts: 5
    database:
      delay: 20ms
      jitter: equal
      max-attempts: 5
    mail:                     # durable, so it can take its time
      delay: 2s
      max-delay: 10m
      jitter: equal
      give-up-after: 24h
    stock:                    # each warehouse is a key, with a circuit of its own
      delay: 20ms
      max-attempts: 2
      circuit-breaker: 75%
      circuit-window: 4
    webhooks:                 # short, so that dead letters appear while you watch
      delay: 500ms
      jitter: equal
      max-attempts: 7
  defaults:
    after-commit: stop

spring:
  application:
    name: checkout
  main:
    banner-mode: "off"
  datasource:
    hikari:
      connection-init-sql: set lock_timeout 200
  http:
    clients:                  # for the strategies without an attempt-timeout
      connect-timeout: 2s
      read-timeout: 10s
  mvc:
    problemdetails:
      enabled: true
  sql:
    init:
      mode: always            # also for a database in a file

server:
  address: 127.0.0.1
  port: 0

management:
  endpoints:
    web:
      exposure:
        include: health, prometheus, retry, deadletters, durablecalls, retryconsole

logging:
  level:
    root: error               # the tour speaks for itself

---
spring:
  config:
    activate:
      on-profile: serve

retry:
  endpoint:
    writable: true            # safe only because the server is on loopback
    show-arguments: true

server:
  port: 8080

logging:
  level:
    root: info
    dev.retry: debug
