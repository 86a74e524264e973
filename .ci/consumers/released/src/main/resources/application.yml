retry:
  enabled: true
  advice-order: 5
  shutdown-grace: 1m
  defaults:
    type: exponential
    delay: 200ms
    max-delay: 1s
    multiplier: 3
    jitter: none
    max-attempts: 4
    give-up-after: 1h
    retry-on: java.io.IOException, org.springframework.web.client.RestClientException
    do-not-retry-on: java.io.FileNotFoundException
    rethrow-last: false
    budget: 0.5
    budget-tokens: 100
    max-retry-after: 20s
  strategies:
    jittered:
      type: exponential
      delay: 1s
      max-delay: 6s
      multiplier: 4
      jitter: equal
    timed:
      type: constant
      delay: PT2S
      max-attempts: -1
      give-up-after: 5s
    rising:
      type: linear
      delay: 1000
      max-delay: 2500ms
      max-attempts: 5
    picky:
      retry-on:
        - java.lang.IllegalArgumentException
      do-not-retry-on:
        - java.lang.NumberFormatException
      rethrow-last: true
      max-attempts: 2
    patient:
      max-retry-after: 5m
      max-attempts: 2
    budgeted:
      type: always
      budget: 10%
      budget-tokens: 2
    disabled:
      type: never
    woven:
      pointcut: execution(* example.released.Remote.unannotated(..))
      max-attempts: 2
    limited:
      max-attempts: 3

management:
  endpoints:
    web:
      exposure:
        include: retry
server:
  address: 127.0.0.1
  port: 0
spring:
  main:
    banner-mode: "off"
logging:
  level:
    root: error
