from dmlexplainer.charts import Figure, dot_plot

estimates = dot_plot(2, "Estimated effect of coaching", (-0.6, 1.6), (340, 240), shown="shown")
FIGURE = Figure(estimates, view={"shown": 1})
