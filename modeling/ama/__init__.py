"""The models and tables of Arumae, Qi and Liu (2017): will the host of an AMA answer this question?"""
