spring:
  application:
    name: @project.artifactId@

retry:
  mail:
    attempts: 5

# The settings below are for the real shop.
---
spring:
  config:
    activate:
      on-profile: production
only.in.production: 7
