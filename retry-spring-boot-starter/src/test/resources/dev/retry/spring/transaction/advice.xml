<?xml version="1.0" encoding="UTF-8"?>
<beans xmlns="http://www.springframework.org/schema/beans"
       xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
       xmlns:tx="http://www.springframework.org/schema/tx"
       xsi:schemaLocation="
         http://www.springframework.org/schema/beans https://www.springframework.org/schema/beans/spring-beans.xsd
         http://www.springframework.org/schema/tx https://www.springframework.org/schema/tx/spring-tx.xsd">

  <!-- The attributes fit every method, so only the pointcuts say which have a transaction. -->
  <tx:advice id="blockingAdvice" transaction-manager="jdbc">
    <tx:attributes><tx:method name="*"/></tx:attributes>
  </tx:advice>
  <tx:advice id="reactiveAdvice" transaction-manager="r2dbc">
    <tx:attributes><tx:method name="*"/></tx:attributes>
  </tx:advice>

  <bean class="org.springframework.aop.support.NameMatchMethodPointcutAdvisor">
    <property name="advice" ref="blockingAdvice"/>
    <property name="mappedNames" value="advisedValue,advisedFuture"/>
  </bean>
  <bean class="org.springframework.aop.support.NameMatchMethodPointcutAdvisor">
    <property name="advice" ref="reactiveAdvice"/>
    <property name="mappedNames" value="advisedMono,advisedFlux"/>
  </bean>
</beans>
