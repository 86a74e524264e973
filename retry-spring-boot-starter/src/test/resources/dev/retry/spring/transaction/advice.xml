<?xml version="1.0" encoding="UTF-8"?>
<beans xmlns="http://www.springframework.org/schema/beans"
       xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xmlns:aop="http://www.springframework.org/schema/aop"
       xmlns:tx="http://www.springframework.org/schema/tx"
       xsi:schemaLocation="
         http://www.springframework.org/schema/beans https://www.springframework.org/schema/beans/spring-beans.xsd
         http://www.springframework.org/schema/aop https://www.springframework.org/schema/aop/spring-aop.xsd
         http://www.springframework.org/schema/tx https://www.springframework.org/schema/tx/spring-tx.xsd">

  <!-- The attributes fit every method, so only the pointcuts say which have a transaction. -->
  <tx:advice id="blockingAdvice" transaction-manager="jdbc">
    <tx:attributes><tx:method name="*"/></tx:attributes>
  </tx:advice>
  <tx:advice id="reactiveAdvice" transaction-manager="r2dbc">
    <tx:attributes><tx:method name="*"/></tx:attributes>
  </tx:advice>

  <aop:config>
    <aop:advisor advice-ref="blockingAdvice"
                 pointcut="within(dev.retry..*) and (execution(* advisedValue(..)) or execution(* advisedFuture(..)))"/>
    <aop:advisor advice-ref="reactiveAdvice"
                 pointcut="within(dev.retry..*) and (execution(* advisedMono(..)) or execution(* advisedFlux(..)))"/>
  </aop:config>
</beans>
