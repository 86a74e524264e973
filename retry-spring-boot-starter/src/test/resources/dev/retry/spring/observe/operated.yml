retry:
  defaults:
    do-not-retry-on: java.io.FileNotFoundException
  strategies:
    payments:
      max-attempts: 4
      budget: 10%
    inventory:
      type: constant
      delay: 10s
      give-up-after: 25s
      retry-on: java.io.IOException
      do-not-retry-on: java.io.EOFException
      pointcut: execution(* dev.retry.spring.observe.OperatedApp.Warehouse.count())
    metered:
      type: constant
      delay: 2s
    counted:
      multiplier: 1.5
      max-attempts: 9
      jitter: none
    scarce:
      type: always
      budget: 50%
      budget-tokens: 6
    legacy:
      type: never
