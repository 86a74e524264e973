retry:
  strategies:
    receipts:
      max-attempts: 3
