"""Plan a job, choose its detector and judges, and join the steps into the DAG."""
