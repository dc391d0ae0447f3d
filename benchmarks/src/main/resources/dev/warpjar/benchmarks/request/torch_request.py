"""The request as torch's users write it, with torch's own kernel."""
import torch

from request_loop import FACTOR, answer_lines


def torch_request(host_x, host_y):
    x, y = torch.from_numpy(host_x).cuda(), torch.from_numpy(host_y).cuda()
    return y.add_(x, alpha=FACTOR).cpu().numpy()


with torch.inference_mode():
    answer_lines(torch_request)
